"""What pages may use of scenes, and the markup that they are drawn in."""

from hopscope.core.picture.evidence import edge_rows, edge_table, edit_name, path_item, path_list
from hopscope.core.picture.figure import figure, switch, view_controls
from hopscope.core.picture.glossary import meaning, terms
from hopscope.core.picture.header import header, marked_text, meter
from hopscope.core.picture.palette import BLUE, GREY, MARK_TITLES, ORANGE, PALE, SKY, VERMILION
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
