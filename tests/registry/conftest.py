from stores import *  # noqa: F403
