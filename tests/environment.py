"""What makes the suite's many short-lived processes cheap. It has to be set before NumPy loads."""

import gc
import os

# These Solrs live for seconds, so it would not pay to optimise, check or clear away their classes.
os.environ["TOPOI_JAVA_OPTIONS"] = (
    "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote "
    "-XX:MetaspaceSize=128m -XX:ParallelGCThreads=1"
)
# Or their idle threads spin, on the core that another worker needs.
os.environ |= {"OPENBLAS_THREAD_TIMEOUT": "4", "OMP_WAIT_POLICY": "passive"}
# Or the memory of every array goes back to the system, and is faulted in again for the next.
os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)
# Only a power cut could tell, and a tiny build waits for the disk 140 times.
os.fsync = lambda descriptor: None
