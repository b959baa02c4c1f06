"""PyInstaller's hook for QtGui, less the plugins that would bring in GTK, QML and the network module."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt_dependencies

# Pillow decodes pictures, and the window is painted without OpenGL.
UNUSED_FOLDERS = {
    "egldeviceintegrations",
    "generic",
    "xcbglintegrations",
    "wayland-graphics-integration-client",
}
# Parts of file names. Not "generic": Qt 6.8 calls its Wayland plugin libqwayland-generic.
UNUSED_FILES = (
    *("eglfs", "linuxfb", "minimal", "vkkhrdisplay", "vnc", "wayland-egl", "gtk3", "virtualkeyboard"),
    *("qgif", "qpdf", "qtga", "qtiff", "qwbmp", "qwebp"),
)

hiddenimports, plugins, datas = add_qt_dependencies(__file__)
binaries = [
    (path, folder)
    for path, folder in plugins
    if Path(folder).name not in UNUSED_FOLDERS and not any(word in Path(path).name for word in UNUSED_FILES)
]
