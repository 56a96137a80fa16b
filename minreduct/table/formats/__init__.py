"""One reader for each file format. Each gives a `Raw` table and interprets no cell."""
