"""Learn and calibrate models. Each method has a subpackage of its name that offers `fit(job)`."""
