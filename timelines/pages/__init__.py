"""The reference UI. Each view translates a form to the functions that the API calls too."""
