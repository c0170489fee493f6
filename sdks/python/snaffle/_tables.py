# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""What the kernel needs to know about the protocol."""

PROTOCOL_VERSION = 1

PROCESS_OPTIONS = ("cluster", "executable")

STORE_METHODS: dict[str, tuple[str, tuple[str, ...], str | None]] = {
    "store/create": ("StoreCreateParams", ("info",), "created"),
    "store/get": ("StoreGetParams", ("session_id",), "info"),
    "store/update": ("StoreUpdateParams", ("info",), None),
    "store/list": ("StoreListParams", ("offset", "limit"), "sessions"),
    "store/delete": ("StoreDeleteParams", ("session_id",), None),
    "store/append": ("StoreAppendParams", ("session_id", "after", "entries"), "appended"),
    "store/read": ("StoreReadParams", ("session_id", "after"), "entries"),
    "store/lease": ("StoreLeaseParams", ("session_id", "owner", "ttl"), "held"),
}
"""The type of each method's parameters, those that a store is given, and the one field of its result."""
