"""The models, behind one interface. `catalogue` lists them."""
