"""The yardsticks: a bare Django view, and DRF views as its tutorial would write them."""
