"""What the window remembers between runs: `settings.json`, in the platform's config folder."""

import json
import logging
from contextlib import suppress
from typing import Any

from gui.theme import THEMES
from model.errors import InputError
from model.presets import DEFAULT, PRESETS, Preset, Settings, Voting
from model.storage.files import FOLDERS, atomic_write

VERSION = 1


class Preferences:
    """A value that makes no sense gives way to the default. Keys that this release doesn't know are kept."""

    def __init__(self) -> None:
        self.path = FOLDERS.user_config_path / "settings.json"
        self._values: dict[str, Any] = {"version": VERSION}
        self._unreadable = self._changed = False
        try:
            self._values |= json.loads(self.path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError):
            self._unreadable = True

    @property
    def theme(self) -> str:
        return self._values["theme"] if self._values.get("theme") in THEMES else "system"

    @property
    def large_text(self) -> bool:
        return self._values.get("large_text") is True

    @property
    def geometry(self) -> str:
        return str(self._values.get("geometry", ""))

    def settings(self, preset: Preset | None = None) -> Settings:
        """The settings last used with `preset`; without one, those last used of all."""
        preset = preset or PRESETS.get(str(self._values.get("preset")), DEFAULT)
        with suppress(KeyError, TypeError, ValueError, OverflowError, InputError):
            own = self._values[preset.name]
            settings = Settings(preset, own["components"], int(own["k"]))
            return settings.with_voting(Voting(own["vote"])) if own.get("vote") in [*Voting] else settings
        return Settings.of(preset)

    def remember_settings(self, settings: Settings) -> None:
        own = {"components": settings.components, "k": settings.k, "vote": settings.voting}
        self.remember(preset=settings.preset.name, **{settings.preset.name: own})

    def remember(self, **values: object) -> None:
        self._values |= values
        self._changed = True

    def save(self) -> None:
        if not self._changed:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._unreadable:
                self.path.replace(self.path.with_name("settings.damaged.json"))
                self._unreadable = False
            with atomic_write(self.path, durable=False) as file:
                file.write(json.dumps(self._values, indent=2).encode() + b"\n")
            self._changed = False
        except OSError:
            logging.getLogger(__name__).exception("The settings could not be saved")
