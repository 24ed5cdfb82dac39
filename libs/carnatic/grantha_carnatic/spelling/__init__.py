"""The edited text: a lyric in house style, with its likely spelling restored, and written in any script."""

from grantha_carnatic.spelling.editing import Doubt, Edited, Emendation, edit
from grantha_carnatic.spelling.faults import ill_formed
from grantha_carnatic.spelling.titles import uniform_titles
from grantha_carnatic.spelling.writing import written

__all__ = ["Doubt", "Edited", "Emendation", "edit", "ill_formed", "uniform_titles", "written"]
