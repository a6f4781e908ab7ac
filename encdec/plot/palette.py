"""The colours of the page and of every figure. Both name them as CSS variables: `var(--ed-z)`."""

FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", "PingFang SC", "Noto Sans CJK SC", sans-serif'

# Light, then dark.
PALETTE = {
    "font": (FONT, FONT),
    "page": ("#f5f6f8", "#0e131b"),
    "card": ("#ffffff", "#171e29"),
    "line": ("#e1e5ea", "#2a3442"),
    "ink": ("#18212f", "#e8edf4"),
    "muted": ("#556070", "#9ba8b9"),
    "veil": ("rgba(255, 255, 255, 0.82)", "rgba(23, 30, 41, 0.82)"),
    "faint": ("#b9c1cc", "#4d5a6c"),
    "zero": ("#f4f5f7", "#1d2531"),
    "accent": ("#0a7166", "#4fd1bd"),
    "accent-soft": ("#d9f1ec", "#173b3b"),
    "accent-mid": ("#86d3c6", "#1b6c63"),
    "z": ("#1668b8", "#6cb6ff"),
    "z-soft": ("rgba(22, 104, 184, 0.14)", "rgba(108, 182, 255, 0.16)"),
    "z-mid": ("#7db4e6", "#2568ad"),
    "z-full": ("#0a3a70", "#b5dcff"),
    "r": ("#b84f06", "#ffa557"),
    "r-soft": ("rgba(200, 89, 10, 0.14)", "rgba(255, 165, 87, 0.16)"),
    "r-mid": ("#f4ab62", "#a5560f"),
    "r-full": ("#8a3400", "#ffd3a1"),
    "yours": ("#c2187a", "#ff7ac6"),
    "negative": ("#6b3fa0", "#bf9bf2"),
    "positive": ("#17784a", "#6fdca0"),
    "wrong": ("#b3261e", "#ff9d94"),
    "warning": ("#fdf3d7", "#3a3116"),
    "error": ("#fde4e1", "#47201f"),
}
