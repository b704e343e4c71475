"""A shadow-code model is its settings and a cohort. All else is learned for each signer, at enrolment."""

from pathlib import Path

from paraph.errors import ParaphError
from paraph.methods.shadow_code.method import ShadowCode, load
from paraph.methods.shadow_code.settings import Settings
from paraph.training.job import Job
from paraph.training.shadow_code.cohort import generate_cohort, read_cohort


def fit(job: Job) -> None:
    """The corpus's signers never enter the model: they only calibrate it."""
    if job.steps is not None:
        raise ParaphError("The shadow code has no network to train. Leave --steps out.")
    options = dict(job.options)
    source = options.pop("cohort", None)
    start = load(job.start) if job.start else None
    settings = (start.settings if start else Settings()).changed(options)
    if source is None:
        cohort = start.cohort if start else generate_cohort(job.seed)
    elif source.strip():
        cohort = read_cohort(Path(source).expanduser())
    else:
        raise ParaphError("The option cohort is empty. Give a manifest, or a folder with a subfolder for each signer.")
    ShadowCode(settings, cohort).save(job.folder)
