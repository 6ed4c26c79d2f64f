"""What the pipeline and the portal share, and nothing else."""
