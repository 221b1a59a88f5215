flipbook_module(base USES m Threads::Threads)
target_compile_definitions(flipbook_base PRIVATE FLIPBOOK_VERSION="${PROJECT_VERSION}")
