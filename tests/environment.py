"""What makes the suite's many short-lived processes cheap. It has to be set before NumPy loads."""

import os

# These Solrs live for seconds, so neither the optimising compiler nor checking their classes would pay.
os.environ["TOPOI_JAVA_OPTIONS"] = (
    "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)
# Or their idle threads spin, on the core that another worker needs.
os.environ |= {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "passive"}
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Only a power cut could tell, and a tiny build waits for the disk 140 times.
os.fsync = lambda descriptor: None
