# A canond pipeline. docs/configuration.md lists every setting; `canond check -c FILE` tests them.

name: orders            # names the consumer group, the transactions and canond's own topics
state: /var/lib/canond

kafka:
  brokers: localhost:9092
  # properties:         # any librdkafka property
  #   security.protocol: sasl_ssl
  #   sasl.mechanism: PLAIN
  #   sasl.username: canond
  #   sasl.password: {file: /etc/canond/kafka-password}

input:
  topics: [orders]
output:
  topic: orders.clean

fields:
  - path: shipping.address
    dictionary: addresses
    profile: address    # address, name, text, or a profile file of your own
  # - path: [billing.street, billing.city, billing.postcode]
  #   name: billing
  #   dictionary: addresses

http:
  listen: 127.0.0.1:8470
  # token: {file: /etc/canond/token}    # for corrections, and for any address but loopback

# redis:
#   url: redis://localhost:6379
