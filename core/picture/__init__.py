"""Draw an explanation: positions, SVG and HTML, the same on screen and in files."""
