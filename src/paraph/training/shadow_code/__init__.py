"""A shadow-code model is its settings and a cohort. All else is learned for each signer, at enrolment."""

from paraph.methods.shadow_code.method import ShadowCode, load
from paraph.training.job import Job
from paraph.training.shadow_code.cohort import generate_cohort, read_cohort
from paraph.training.shadow_code.options import read_options

__all__ = ["fit", "read_options"]


def fit(job: Job) -> None:
    """The corpus's signers never enter the model: they only calibrate it."""
    options = read_options(job.options, job.steps, job.start)
    if options.cohort:
        cohort = read_cohort(options.cohort)
    else:
        cohort = load(job.start).cohort if job.start else generate_cohort(job.seed)
    ShadowCode(options.settings, cohort).save(job.folder)
