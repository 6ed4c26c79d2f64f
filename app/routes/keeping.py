"""Saving and downloading."""

from fastapi import APIRouter

router = APIRouter()
