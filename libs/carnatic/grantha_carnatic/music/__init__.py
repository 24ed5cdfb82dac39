"""Scales, talas, swaras, musical forms and the headings of sections."""
