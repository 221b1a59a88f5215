flipbook_module(server USES flipbook_api PACKAGES libmicrohttpd sqlite3 hiredis)
