"""The model pages' endpoints. They are for managers, since they show held-out answers."""
