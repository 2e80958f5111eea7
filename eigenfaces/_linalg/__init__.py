"""How products, eigenpairs and threads are made fast. No result depends on anything here."""
