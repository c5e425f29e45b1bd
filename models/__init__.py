"""The recipe that trains, validates and exports the networks."""

from vision.offline import silence_ultralytics

silence_ultralytics()
