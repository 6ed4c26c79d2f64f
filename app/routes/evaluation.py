"""Judging pages, and measuring the rankings by those judgements."""

from fastapi import APIRouter

router = APIRouter()
