"""What pages may use of tours and their steps."""

from hopscope.core.tours.steps import Step, first_view, slide, step_attribution, step_scene
from hopscope.core.tours.story import guided_tour
