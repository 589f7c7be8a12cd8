"""The two ways to draw layers over a basemap: matplotlib and MapLibre."""
