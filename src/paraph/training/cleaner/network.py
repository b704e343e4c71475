"""A small U-shaped network that tells, for each pixel of a strip, whether it is print."""

from torch import Tensor, nn
from torch.nn import functional

Size = int | tuple[int, int]


def block(inputs: int, outputs: int, kernel: Size = 3, stride: int = 1, padding: Size = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class PrintNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = block(1, 16, 4, 2)
        self.middle = nn.Sequential(block(16, 32, stride=2), block(32, 32))
        self.coarse = block(32, 48, stride=2)
        self.row = nn.Sequential(block(48, 64, (4, 3), padding=(0, 1)), block(64, 48, (1, 5), padding=(0, 2)))
        self.to_middle = block(48, 32)
        self.to_fine = block(32, 16)
        self.head = nn.Sequential(block(16, 16), nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, strips: Tensor) -> Tensor:
        fine = self.fine(strips)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = middle + functional.interpolate(self.to_middle(coarse + self.row(coarse)), scale_factor=2.0)
        return self.head(fine + functional.interpolate(self.to_fine(middle), scale_factor=2.0))
