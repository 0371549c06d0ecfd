"""Makes the test ICD a program's only OpenCL driver. opencl_faults.c has its settings."""

import os

from support.instruments import is_using_oclgrind
from support.programs import BUILD

# A device that shares the host's memory has its results mapped; one with memory of its own has them downloaded.
SHARED, DISCRETE = {}, {"OPENCL_DISGUISE": "gpu"}


def icd(**settings):
    """An `env`. The driver that it wraps is PoCL, or oclgrind in a run under that."""
    wrapped = {"OPENCL_WRAPPED": os.environ["OCL_ICD_VENDORS"]} if is_using_oclgrind() else {}
    return {"OCL_ICD_VENDORS": BUILD / "test" / "vendors", "OCL_ICD_FILENAMES": "", **wrapped, **settings}
