"""What every endpoint shares: access levels, parsing, errors and documentation."""
