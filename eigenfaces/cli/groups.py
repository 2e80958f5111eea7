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

    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Refuse an option that is given twice, of which click would keep only the last."""
        name, command, rest = super().resolve_command(context, arguments)
        assert command
        inner = click.Context(command, context, name)
        given = command.make_parser(inner).parse_args(rest.copy())[2]
        for option in given:
            if given.count(option) > 1 and not option.multiple:
                spelling = " or ".join([option.opts[-1], *option.secondary_opts])
                inner.fail(f"{spelling} is given twice, and takes one value. Leave one out.")
        return name, command, rest

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        return super().parse_args(context, arguments or ["--help"])
