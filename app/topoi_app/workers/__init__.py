"""Further processes for a crowd of readers. The main one keeps the guard, so every limit holds for all."""
