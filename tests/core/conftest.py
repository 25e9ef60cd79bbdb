def pytest_configure(config):
    config.addinivalue_line("markers", "small: quick enough to run with the compiler off")
