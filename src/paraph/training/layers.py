"""The building block of the convolutional networks."""

from torch import nn


def convolution(inputs: int, outputs: int, *, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    kernel = nn.Conv2d(inputs, outputs, size, stride, dilation * ((size - stride + 1) // 2), dilation, bias=False)
    return nn.Sequential(kernel, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
