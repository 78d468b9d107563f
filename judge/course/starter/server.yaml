format: 1
listen: 127.0.0.1:8700
# url: https://gpu.example.edu     # the address of the proxy in front of it
# jobs: 4                          # at once, if this machine judges
# database: postgresql://judge:PASSWORD@localhost/judge
# broker: amqp://server:PASSWORD@localhost/judge
# oidc:
#   name: Example University
#   issuer: https://login.example.edu
#   client_id: judge
#   client_secret: SECRET
