"""A group of commands that loads only the one that is run."""

from importlib import import_module

import click


class LazyGroup(click.Group):
    """Each command is the function of its name, in the module of its name in `package`."""

    package = ""
    names: tuple[str, ...] = ()

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.names)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.names:
            context.fail(f"There is no command {name!r}. Use one of {', '.join(self.names)}.")
        identifier = name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{self.package}.{identifier}"), identifier)
        return command

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        return super().parse_args(context, arguments or ["--help"])
