"""The window of `render_mode="human"`."""

import os
import time
import warnings
from typing import Any, ClassVar

from chicken_envs import drawing
from chicken_envs.errors import require
from chicken_envs.games import GAMES, View

_NAP = 0.02  # seconds between looks at the window's events


class Window:
    """Shows views at a steady pace. Once the user closes it, or if there is no display, the game goes on unseen."""

    _open: ClassVar[int] = 0  # windows; the last to close shuts the display down

    def __init__(self) -> None:
        require("window", "pygame")
        self._window: Any = None
        self._dismissed = False
        self._next_frame = 0.0

    def show(self, view: View, fps: float) -> None:
        """Draws `view`, no sooner than `1 / fps` seconds after the one before."""
        if self._dismissed:
            return
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        import pygame

        frame = pygame.surfarray.make_surface(drawing.pixels(view).swapaxes(0, 1))
        try:
            self._window = self._window or self._opened(pygame, GAMES[view["game"]].title, frame.get_size())
        except pygame.error as error:
            warnings.warn(f"No window can open ({error}). Use render_mode='rgb_array' or 'ansi'.", stacklevel=2)
            self._dismissed = True
            return
        if self._waited(pygame):
            screen = self._window.get_surface()
            place = frame.get_rect().fit(screen.get_rect())
            screen.fill("black")
            screen.blit(pygame.transform.smoothscale(frame, place.size), place)
            self._window.flip()
            self._next_frame = time.monotonic() + (1 / fps if fps else 0)

    def _opened(self, pygame: Any, title: str, size: tuple[int, int]) -> Any:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error("there is no display")
        window = pygame.Window(title, size, resizable=True)
        Window._open += 1
        return window

    def _waited(self, pygame: Any) -> bool:
        """Keeps the window alive until the next frame is due. False if the user closed it meanwhile."""
        while True:
            for event in pygame.event.get():
                if event.type == pygame.WINDOWCLOSE and event.window not in (None, self._window):
                    if Window._open > 1:
                        pygame.event.post(event)  # it is for another environment's window
                elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                    self.close()
                    self._dismissed = True
                    return False
            if (wait := self._next_frame - time.monotonic()) <= 0:
                return True
            time.sleep(min(wait, _NAP))

    def close(self) -> None:
        """Closes the window, if it is open."""
        if self._window:
            import pygame

            self._window.destroy()
            self._window = None
            Window._open -= 1
            if not Window._open:
                pygame.display.quit()
