"""PyInstaller's hook for QtGui, less the plugins that would bring in GTK, QML and the network module."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt_dependencies

# Pillow decodes pictures, and the window is painted without OpenGL.
UNUSED = (
    *("egldeviceintegrations", "generic", "xcbglintegrations", "wayland-graphics-integration"),
    *("eglfs", "linuxfb", "minimal", "vkkhrdisplay", "vnc", "gtk3", "virtualkeyboard"),
    *("qgif", "qpdf", "qtga", "qtiff", "qwbmp", "qwebp"),
)

hiddenimports, plugins, datas = add_qt_dependencies(__file__)
binaries = [
    (path, folder)
    for path, folder in plugins
    if not any(word in f"{folder}/{Path(path).name}" for word in UNUSED)
]
