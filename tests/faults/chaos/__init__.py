"""Many tables play against real processes while those are broken in turn. docs/faults.md gives the method."""
