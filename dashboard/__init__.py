"""The Streamlit front end. Pages are thin: what they show comes from `hopscope.core`."""
