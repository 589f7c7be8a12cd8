"""What lies under the layers: map tiles, a Mapbox image or the offline relief."""
