# Temporal's dynamic configuration. At the default of 20, each step of an attach waits for its queue to be read.
history.transferProcessorMaxPollRPS:
  - value: 10000
