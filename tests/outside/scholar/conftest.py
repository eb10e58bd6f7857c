from support.scholar import paced_services, services  # noqa: F401 - fixtures
