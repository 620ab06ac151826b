"""The project archive, which moves a project's work to another installation."""
