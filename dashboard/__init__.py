"""The Streamlit front end. Pages are thin: what they show comes from `hopscope.core`."""

from hopscope.core.runtime.preload import wait_for_imports

wait_for_imports()
