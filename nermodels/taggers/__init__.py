"""The models, behind one interface. `registry` lists them."""
