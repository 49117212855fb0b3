"""Generators for test_generators.py. It is also a user's script for the type checker."""

import sylvite as hl

x, y = hl.vars("x y")


@hl.alias(triple={"factor": 3})
@hl.generator(name="scale")
class Scale(hl.Generator):
    factor = hl.GeneratorParam(2)
    vectorized = hl.GeneratorParam(True)

    image = hl.InputBuffer(hl.UInt(8), 2)
    offset = hl.InputScalar(hl.Int(32))
    scaled = hl.OutputBuffer(hl.Int(32), 2)

    def generate(self) -> None:
        self.add_requirement(self.offset >= 0, "the offset is", self.offset)
        self.scaled[x, y] = hl.i32(self.image[x, y]) * self.factor + self.offset
        if self.vectorized:
            self.scaled.vectorize(x, self.natural_vector_size(self.scaled.type()))


@hl.generator(name="twice")
class Twice(hl.Generator):
    takes_spare = hl.GeneratorParam(False)

    image = hl.InputBuffer(hl.UInt(8), 2)
    offset = hl.InputScalar(int)
    result = hl.OutputBuffer(int, 2)

    def configure(self) -> None:
        if self.takes_spare:
            self.add_input("spare", hl.InputScalar(int))

    def generate(self) -> None:
        once = Scale.call(self.image, self.offset).compute_root()
        narrow = hl.lambda_func(x, y, hl.u8(once[x, y]))
        self.result[x, y] = Scale.call(narrow, offset=hl.i32(1)).compute_root()[x, y]


if __name__ == "__main__":
    hl.main()
