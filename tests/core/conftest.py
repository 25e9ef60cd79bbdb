def pytest_configure(config):
    config.addinivalue_line("markers", "small: quick enough to run with the compiler off")
    config.addinivalue_line(
        "markers", "unchecked: runs none of the engine, so bounds checks add nothing"
    )
