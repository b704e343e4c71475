"""Pixels to one clean signature: locate it, flatten the paper, remove print, judge quality."""
