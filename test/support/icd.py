"""Makes the test ICD a program's only OpenCL driver. opencl_faults.c has its settings."""

import os

from support.instruments import is_using_oclgrind
from support.programs import BUILD

# A device that shares the host's memory has its results mapped; one with memory of its own has them downloaded.
SHARED, DISCRETE = {}, {"OPENCL_DISGUISE": "gpu"}


def icd(**settings):
    """An `env`. The driver that it wraps is PoCL, or oclgrind in a run under that."""
    wrapped = {"OPENCL_WRAPPED": os.environ["OCL_ICD_VENDORS"]} if is_using_oclgrind() else {}
    # Verdicts are kept apart by real drivers' variables, and each of these makes another driver of it.
    identity = [(name, value) for name, value in sorted({**wrapped, **settings}.items())
                if name.startswith("OPENCL_") and name != "OPENCL_FAULT"]
    return {"OCL_ICD_VENDORS": BUILD / "test" / "vendors", "OCL_ICD_FILENAMES": "", "OCL_TEST_IDENTITY": identity,
            **wrapped, **settings}
