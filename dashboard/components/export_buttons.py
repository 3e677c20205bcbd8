"""Buttons that save a scene in each format."""

from functools import partial

import streamlit as st

from hopscope.core.export.files import FORMATS, export_scene
from hopscope.core.picture.public import Scene
from hopscope.dashboard.components import widgets
from hopscope.dashboard.state.session import senses


def export_buttons(scene: Scene) -> None:
    with st.container(horizontal=True, gap="xxsmall"):
        for kind in FORMATS:
            content = partial(export_scene, scene, kind, senses())
            widgets.file_button(kind.upper(), f"explanation.{kind}", content)
