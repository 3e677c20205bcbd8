"""One folder for each system. The catalogue lists them."""
